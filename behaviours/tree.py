"""The whole tree."""

from collections.abc import Sequence

from py_trees.behaviour import Behaviour
from py_trees.behaviours import Running
from py_trees.common import ParallelPolicy
from py_trees.composites import Parallel, Selector

from behaviours.conversation.converse import Converse, cut_short
from behaviours.conversation.early_reply import anticipate
from behaviours.conversation.listen import listen
from behaviours.conversation.route import route
from behaviours.conversation.speak import speak
from behaviours.nodes.composites import Always, steps
from behaviours.nodes.leaves import Condition
from behaviours.nodes.safety import Halted, enable
from behaviours.nodes.sense import Glance, KeepUp, PollMicrophone
from behaviours.overhearing.attend import attend
from behaviours.skills.skill import Skill
from behaviours.state.blackboard import Board


def build_tree(board: Board, skills: Sequence[Skill]) -> Behaviour:
    look_wanted = Condition("A look wanted?", board, lambda board: board.scene.glance, reads="scene")
    priorities = Selector(
        "Priorities",
        memory=False,
        children=[
            Halted("Stopped", board),
            enable(board),
            cut_short(board),
            Converse(board, skills),
            steps("Glance", look_wanted, Glance("Look around", board)),
            *(node for skill in skills for node in skill.when_idle(board)),
            KeepUp("Keep up with the table", board),
            Running("Idle"),
        ],
    )
    branches = (listen(board), route(board), attend(board), priorities, anticipate(board), speak(board))
    loops = [Always(f"{branch.name} loop", branch) for branch in branches]
    return Parallel("heedful", ParallelPolicy.SuccessOnAll(synchronise=False), [PollMicrophone("Sense", board), *loops])
