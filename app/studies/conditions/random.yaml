# The same practice with random commands.
learning: {criterion: random, exercises: 30}
