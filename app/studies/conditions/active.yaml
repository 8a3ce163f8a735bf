# Sugiura et al.'s active phase: "let's practise" picks its commands by expected log loss.
learning: {criterion: log-loss, exercises: 30}
