"""Model-written household talk. A conversation is some of a topic's sentences among small talk."""

KEYWORDS = {
    "table setting": ["table", "spoon", "coffee", "plate", "set"],
    "arrange meeting": ["meeting", "appointment", "schedule", "time", "calendar"],
    "cleaning": ["clean", "tidy", "dirty", "wash", "floor"],
    "locate person": ["where", "find", "looking", "seen", "room"],
}
SENTENCES = {
    "table setting": """Could you lay the table before the guests come?|We need six plates and the good glasses.|The forks go on the left and the knives on the right.|Do we have enough spoons for the soup?|Put a napkin beside each plate.|The cups and saucers are for the coffee afterwards.|I will fetch the white tablecloth.|One of these bowls has a chip in it.|Leave room in the middle for the big dish.|We are short of one dessert spoon.""",
    "arrange meeting": """When could we get together to discuss it?|My calendar is full on Monday morning.|Would Tuesday at three suit you?|I have another appointment then.|We could move the meeting to Thursday.|An hour should be long enough.|Let me check my schedule for next week.|Shall we meet at ten instead?|I will send you an invitation with the time.|Friday afternoon is still free.""",
    "cleaning": """This kitchen is a terrible mess.|The floor has not been mopped for weeks.|I will vacuum if you do the dusting.|There are dirty marks all over the windows.|We are out of soap and sponges.|Somebody has to scrub the bathroom.|Take the rubbish out and wipe the shelves.|Please tidy away those clothes first.|The stain will come out with hot water.|Where did you put the broom and the bucket?""",
    "locate person": """Have you seen my sister anywhere?|I have been looking for her all over the house.|She is not in her room.|Maybe she went upstairs or out to the garden.|I cannot find her and she does not answer.|Where was she when you saw her last?|She was in the hallway a minute ago.|Did you look in the other room?|I will go and search downstairs.|If you see her, tell me where she is.""",
    "holiday": """We flew to a small island in the south.|The beach was right in front of the hotel.|We swam in the sea every morning.|Our luggage arrived two days late.|I got badly sunburnt on the boat trip.|The old town was crowded with tourists.|Next summer we want to see the mountains.|The flight home was delayed by a storm.""",
    "football": """Did you watch the match last night?|Their striker scored twice in the second half.|The referee should have given a penalty.|Our goalkeeper had a terrible game.|We are still third in the league.|The coach wants to buy a new defender.|The stadium was completely sold out.|I hope we win the cup this season.""",
    "health": """My doctor wants to run more blood tests.|The pain in my chest has come back.|These pills make me dizzy and sick.|The hospital will operate next month.|I have had a fever since the weekend.|The nurse said my blood pressure is too high.|They think the tumour may have grown.|I need a new prescription for my medicine.""",
    "money": """The bank turned down our loan.|We owe more than we earn.|The rent goes up again in spring.|I paid the bill with the credit card.|Our savings are nearly gone.|The tax office wants another payment.|Interest rates keep on rising.|We have to make a proper budget.""",
}  # fmt: skip
SMALL_TALK = [
    "Yes, I think so too.",
    "Oh, really?",
    "Well, that is a good point.",
    "I am not sure about that.",
    "All right then.",
]


def sentences(topic):
    return SENTENCES[topic].split("|")


def conversation(topic, rng):
    return [
        str(line)
        for line in rng.permutation([*rng.permutation(sentences(topic))[:7], *rng.permutation(SMALL_TALK)[:2]])
    ]
