# The English that commands are worded in. It says which words name the same thing, never what they look like:
# meanings are learned. Entries are lower case, with contractions spelled out.

synonyms:
  box: [block, cube, brick, crate, carton, cardboard box, building block, wooden block, toy block]
  ball: [sphere, orb, globe, toy ball]
  can: [tin, tin can, soda can, drink can, cylinder, canister]
  cup: [mug, beaker, tumbler, teacup, tea cup, coffee cup, coffee mug]
  bottle: [flask, water bottle]
  bowl: [dish, basin]
  duck: [duckling, ducky, duckie, bird, rubber duck, rubber ducky, rubber duckie, toy duck]
  teddy: [teddy bear, bear, teddybear, toy bear, stuffed bear, plush bear, stuffed animal, stuffed toy, soft toy,
          plush toy, cuddly toy, plush, plushie]
  red: [crimson, scarlet, reddish]
  orange: [orangish, orangey, amber]
  yellow: [yellowish, golden, gold]
  green: [greenish, emerald]
  blue: [bluish, blueish, azure, navy]
  purple: [violet, purplish, lilac, mauve]
  pink: [pinkish]
  brown: [brownish]
  grey: [gray, greyish, grayish]
  big: [bigger, biggest, large, larger, largest, huge, giant, enormous]
  small: [smaller, smallest, little, littler, littlest, tiny, tinier, tiniest, mini, miniature, wee]
  tall: [taller, tallest]
  short: [shorter, shortest]
  wide: [wider, widest, broad, fat, thick]
  narrow: [narrower, narrowest, thin, thinner, thinnest, slim, skinny]

roles:
  filler: [please, kindly, now, just, then, quickly, slowly, gently, carefully, softly, nicely, neatly, straight,
           directly, immediately, right now, right away, at once, again, also, first, next, finally, ok, okay, alright,
           all right, hey, hi, hello, so, well, oh, um, uh, er, hmm, thanks, thank you, cheers, for me, for us,
           a bit, a little, a little bit, a tad, slightly, somewhat, much, a lot, some, all the way, go ahead and,
           go ahead, go and, go on and, if you can, if you could, if you would, if you will, if you please,
           if you do not mind, if possible, when you can, when you are ready, when you get a chance,
           when you have a moment, will you please, be a dear and, do me a favour and, do me a favor and, excuse me,
           sorry, coloured, colored, sized, with, using, back, so that it is, so it is, so that it sits, so it sits,
           until it is, for a moment, for a second, somewhere, very, really, actually, maybe, perhaps, clean, clear, only, exactly, completely, almost, nearly, located, positioned, situated, sitting, lying, standing,
           single, as well, of them, of all, reach out and, reach over and, i would tell the robot to, but, pretty, quite, and hold it, and hold it there, and keep it there]
  opener: [you want to, you are to, could you, can you, would you, will you, would you mind, do you mind, do you think you could,
           do you think you can, would you be able to, are you able to, would you be so kind as to,
           would you be kind enough to, would you like to, would it be possible to, is it possible to, is it possible for you to,
           i want you to, i need you to, i would like you to, i would love you to, i would like for you to,
           i would like to, i want to, i need to, we need to, i wonder if you could, i was wondering if you could,
           it would be great if you could, it would be nice if you could, it would be great if you,
           i would appreciate it if you could, i would appreciate it if you, you should, you can, you could, you need to,
           you must, you may, you have to, let us, try to, try and, try, how about, what about, why do not you,
           why not, help me, help me to, time to, it is time to, can we, could we, shall we, your job is to,
           your task is to, be sure to, see if you can, any chance you could, mind]
  wish: [i want, i need, i would like, i would love, we need, we want, can i have, could i have, may i have, can i get,
         could i get, let us have, make sure, make sure that, i want to see, i would like to see]
  modal: [should, should be, must, must be, needs, needs to, needs to be, has to, has to be, ought to, ought to be,
          is to be, to be, goes, belongs, can go, needs to go, has to go, to go]
  negation: [not, never, no, nor, neither, cannot, nothing, none, without, avoid, refrain, stop, quit, cease, cancel,
             except, instead, rather, alone, forbid, forbidden, nobody]
  deferral: [if, when, unless, until, after, before, once, while, whenever, later, tomorrow, tonight, yesterday, earlier,
             someday, sometime, wait, pretend, imagine, suppose]
  question: [what, where, why, who, whose, which one is, how, whether, did, does, do you, have you, has, are you, were you,
             should i, shall i, can i, could i, may i, tell me, show me]
  subject: [i, we, you, he, she, they, someone, somebody, there, here]
  copula: [lays, is, are, was, were, am, be, been, looks, seems, sits, stands, lies, will, would, might, had]
  relative: [that is, thats, which, that are, that sits, that lies, which lies, which sits, which is, that looks, that is coloured, that is colored]
  determiner: [the, a, an, that, this, my, your, our, any]
  pronoun: [it, that one, this one, what you are holding, the one you are holding, the thing you are holding,
            the object you are holding, you are holding, that you are holding, in your hand, in your gripper]
  generic: [one, ones, thing, object, item, stuff, something]
  link: [and, and then, and now]

# A preposition brings a landmark with it; a particle does not.
prepositions:
  on: [on, onto, on to, upon, atop, on top of, on the top of, onto the top of, to the top of, right on, right onto,
         right on top of, at the top of, over onto]
  in: [in, into, in to, inside, inside of, within, right in, right into, right inside, over into]
  over: [over, across, above, over top of, over the top of, right over, past, beyond, to the other side of,
         on the other side of, to the far side of, to the opposite side of, over to the other side of,
         over to the far side of]
  near: [near, near to, nearer, nearer to, close to, closer to, next to, beside, besides, by, alongside, adjacent to,
         right next to, right beside, right by, toward, towards, over to, up to, up against, against, close by, nearby,
         in the direction of, over by, over next to, over towards, over toward, over near, over beside]
  to: [to]
  from: [from, away from, further from, farther from, further away from, farther away from, far from, far away from,
         clear of, apart from, out of the way of, at a distance from, further off from]
  off: [off, off of, out of, from inside, from on top of, off the top of]
particles:
  up: [up, upward, upwards, higher, high, aloft, in the air, into the air, off the table, off of the table, from the table,
       off the ground, off the surface, above the table, a lift]
  down: [down, downward, downwards, onto the table, to the table, on the ground, on the surface, go of]
  table: [on the table]
  around: [around, round, about, clockwise, anticlockwise, counterclockwise, counter clockwise, sideways, in place,
           on the spot, on its axis, 90 degrees, ninety degrees, by 90 degrees, by ninety degrees, a turn, a spin,
           a twist, a twirl, a whirl, a quarter turn]
  across: [to the other side, on the other side, to the far side, to the opposite side]
  closer: [closer, close]
  away: [away, further, farther, further away, farther away]
  atop: [on top]

# Verbs that only take hold of a thing, or only cause what the next verb says: "take the cup and put it down".
searches: [see, find, look for, look at, locate, search for]
preludes: [pick, take, grab, grasp, get, fetch, lift, raise, seize, hold, grip, make, have, let, use, help]

# The wordings of each verb: any head, with one of the paths that it needs, and any that it allows.
verbs:
  place-on:
    says: put {object} {on} {landmark}
    wordings:
      - heads: &carry [put, place, set, move, bring, take, carry, get, position, shift, slide, push, pull, drag, nudge,
                       scoot, relocate, transfer, stick, pop, sit, stand, lay, leave, drop, rest, park, deposit, plop,
                       plonk, go, be, lower, lift, draw, send, scooch, edge, inch]
        needs: [on, in, atop]
        allows: &level [down, up, table]
      - {heads: [stack, pile, balance, perch, load, mount, insert, tuck, slip, land, add], needs: [on, in, atop, to], allows: *level}
      - {heads: [move, transfer, take, bring, carry], needs: [to]}
      - {heads: [stack]}
  jump-over:
    says: move {object} over {landmark}
    wordings:
      - {heads: *carry, needs: [over, across], allows: *level}
      - {heads: [pass, fly, swing, raise, hoist, arc, cross, bounce, skip, step], needs: [over, across], allows: *level}
      - {heads: [jump, hop, leap, vault, leapfrog, hurdle], allows: [over, across, up]}
  move-closer:
    says: put {object} next to {landmark}
    wordings:
      - {heads: *carry, needs: [near, closer, to], allows: *level}
      - {heads: [approach], allows: [near, to]}
  move-away:
    says: move {object} away from {landmark}
    wordings:
      - {heads: *carry, needs: [from, away]}
      - {heads: [separate, distance, withdraw, keep, retract], needs: [from, away]}
  raise:
    says: pick up {object}
    wordings:
      - {heads: [raise, lift, pick, pickup, select, choose, fetch, grab, grasp, take, hold, hoist, elevate, seize, grip, get, snatch, heave, scoop], allows: [up, table]}
      - {heads: [move, bring, pull, carry, give, go, be], needs: [up]}
  put-down:
    says: put down {object}
    wordings:
      - {heads: *carry, needs: [down, table]}
      - {heads: [let, return], needs: [down, table]}
      - {heads: [lower, drop, release], allows: [down, table]}
  rotate:
    says: turn {object}
    wordings:
      - {heads: [rotate, turn, spin, twist, twirl, swivel, pivot, revolve, whirl, reorient], allows: [around, table]}
      - {heads: [give, swing], needs: [around]}

replies:
  yes: [yes, yeah, yep, yup, ok, okay, sure, correct, right, exactly, affirmative, certainly, absolutely, indeed,
          that is right, that is correct, that is it, that one, go ahead, go on, do it, please do, of course, fine, alright,
          all right, go for it, sounds good, continue, carry on, keep going, resume]
  no: [no, nope, nah, wrong, negative, incorrect, not that one, not that, that is wrong, that is not right, not really,
         that is not it, do not, no way, the other one, not quite]
  cancel: [never mind, nevermind, cancel, cancel that, forget it, forget about it, leave it, skip it, neither, none,
           neither of them, none of them, nothing, not now]
  stop: [stop, halt, freeze]
  reset: [reset]
  courtesy: [please, thanks, thank you, oh, um, uh, well, sorry, now, hey, i mean, i meant, i said, it is, actually]
