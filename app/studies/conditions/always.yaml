# Every motion is confirmed first.
dialogue: {confirm: always}
