# Sugiura et al.'s strictest threshold, 0.999.
dialogue: {utilities: {act_wrong: -299.8}}
