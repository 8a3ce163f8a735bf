# Prodanov and Drygajlo's network, with the laser. Every command is confirmed, so each has an answer to judge.
dialogue: {confirm: always, laser: true}
