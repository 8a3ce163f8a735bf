# Sugiura et al.'s baseline that scores the words alone.
dialogue: {confirm: never, terms: speech}
