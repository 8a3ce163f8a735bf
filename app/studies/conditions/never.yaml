# The best guess is carried out at once. Sugiura et al.'s baseline with all five terms.
dialogue: {confirm: never}
