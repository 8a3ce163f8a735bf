# heedful run --tour examples/tour.yaml
greeting: Hello. I can show you three things in this laboratory.
exhibits:
  - name: the bookshelf
    place: [2.0, 1.7]
    via: [[0.0, 1.3]]
    question: Would you like to see the bookshelf?
    talk: These are the manuals of every robot that has worked here. The thickest is for the arm that I use.
  - name: the sofa
    place: [3.1, -1.2]
    question: Shall I show you the sofa?
    talk: This is where people sit while they teach me their words. I need about three examples of each.
  - name: the cabinet
    place: [-1.5, -1.7]
    question: Do you want to see the cabinet?
    talk: It holds my boxes, cups and ducks. I know them by their colour and their shape.
