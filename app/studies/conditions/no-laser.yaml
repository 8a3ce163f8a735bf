# The same, judged by sound alone.
dialogue: {confirm: always, laser: false}
