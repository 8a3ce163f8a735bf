# The defaults: all five terms, and a question only when the robot is unsure.
dialogue: {confirm: confidence}
