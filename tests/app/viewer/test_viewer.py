"""The viewer, as a program and a page's socket see it."""

import importlib
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from py_trees.behaviours import Running, Success
from py_trees.blackboard import Blackboard, Client
from py_trees.common import Access
from py_trees.composites import Sequence
from py_trees.trees import BehaviourTree

import heedful
from app.viewer.description import described, flattened
from app.viewer.replay import read_recording
from hardware.runtime.errors import Problem
from tests.support.viewing import PATIENCE, page_of

CHECKOUT = Path(heedful.__file__).parent
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(CHECKOUT)}
HEAVY = {"numpy", "scipy", "open3d", "pybullet", "onnxruntime", "ctranslate2"}
DEMOS = "blackboard context_switching display_modes dot_graphs either_or eternal_guard logging pick_up_where_you_left_off selector sequence stewardship"


@pytest.fixture(autouse=True)
def empty_blackboard():
    Blackboard.clear()
    yield
    Blackboard.clear()


def small_tree():
    return Sequence("root", memory=False, children=[Success("first"), Running("second")])


def names(state):
    return [node["name"] for node in state["tree"]]


def replayed(path):
    """The whole state after each recorded tick."""
    state = {}
    return {row["tick"]: (state := state | row["state"]) for row in read_recording(path).rows}


def test_the_example_runs_from_another_folder(tmp_path):
    script = tmp_path / "plain_tree.py"
    script.write_text((CHECKOUT / "examples/plain_tree.py").read_text())
    with subprocess.Popen([sys.executable, script], cwd=tmp_path, env=ENVIRONMENT, stdout=subprocess.PIPE) as program:
        try:
            with page_of(program.stdout.readline().decode().split()[-1]) as page:
                state = page.until(lambda state: state["status"] == "RFFIR")
        finally:
            program.terminate()
    assert state["tree"][2]["reads"] == state["tree"][4]["writes"] == ["/battery"]
    assert int(state["blackboard"]["/battery"]) < 100


def test_a_bare_call_loads_nothing_heavy_and_finishes_its_recording_at_exit(tmp_path):
    program = "import sys, heedful, py_trees\nroot = py_trees.behaviours.Success('a')\nheedful.view(root, record='run')\nfor _ in range(3000): root.tick_once()\nprint(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=ENVIRONMENT, timeout=60)
    modules = set(output.decode().split())
    assert "app.viewer.live" in modules
    assert not modules & HEAVY
    assert replayed(tmp_path / "run")[3000]["status"] == "S"


@pytest.mark.parametrize("name", DEMOS.split())
def test_a_demo_of_py_trees_shows_and_records_as_it_runs(name, tmp_path):
    demo = importlib.import_module(f"py_trees.demos.{name}")
    create = getattr(demo, "create_root", None) or demo.create_tree
    tree = BehaviourTree(create("all") if name == "dot_graphs" else create())
    if name == "blackboard":  # its main program sets these
        Blackboard.set("dude", "Bob")
        Blackboard.set("/parameters/default_speed", 30.0)
    nodes = flattened(tree.root)
    statuses = {}
    with heedful.view(tree, record=tmp_path / "run") as viewer, page_of(viewer.address) as page:
        tree.setup()
        for tick in range(1, 9):
            tree.tick()
            statuses[tick] = "".join(node.status.value[0] for node in nodes)
        state = page.until(lambda state: state["ticks"] == 8 and state["status"] == statuses[8])
    assert names(state) == [node.name for node in nodes]
    recorded = replayed(tmp_path / "run")
    for tick, status in statuses.items():
        assert recorded[max(each for each in recorded if each <= tick)]["status"] == status
    assert recorded[8]["blackboard"].keys() == Blackboard.storage.keys()


def test_it_follows_new_children_new_keys_and_a_new_root():
    tree = BehaviourTree(small_tree())
    with heedful.view(tree) as viewer, page_of(viewer.address) as page:
        page.until(lambda state: state["status"] == "III")
        tree.replace_subtree(tree.root.children[0].id, late := Success("late"))
        page.until(lambda state: names(state) == ["root", "late", "second"])
        late.client = Client(namespace="arm")
        late.client.register_key("goal", Access.EXCLUSIVE_WRITE)
        late.attach_blackboard_client().register_key("speed", Access.READ, remap_to="/limits/speed")
        state = page.until(lambda state: "reads" in state["tree"][1])
        assert (state["tree"][1]["reads"], state["tree"][1]["writes"]) == (["/limits/speed"], ["/arm/goal"])
        tree.root = Running("other")
        tree.tick()
        assert names(page.until(lambda state: state["status"] == "R")) == ["other"]


def test_a_node_may_declare_its_keys():
    node = Success("leaf")
    node.reads = ("speech", "answers")
    node.writes = 3
    assert described([node]) == [{"name": "leaf", "kind": "leaf", "children": [], "reads": ["answers", "speech"]}]


def test_closing_frees_a_tree_at_a_breakpoint_and_leaves_no_hook():
    tree = BehaviourTree(small_tree())
    attributes = [set(vars(node)) for node in flattened(tree.root)]
    ticking = threading.Thread(target=tree.tick_tock, args=[1, 3], daemon=True)
    with heedful.view(tree, paused=True) as viewer, page_of(viewer.address) as page:
        ticking.start()
        for nonsense in ("{", "[]", b"\xff", '{"do": "break", "node": 99}', '{"do": "break", "node": "1"}'):
            page.connection.send(nonsense)
        page.send("break", node=2)
        page.send("resume")
        page.until(lambda state: state["controls"] == {"mode": "paused", "breakpoints": [2], "at": 2})
        assert page.until(lambda state: state["status"] == "ISI")["ticks"] == 0
    ticking.join(PATIENCE)
    viewer.close()
    assert (tree.count, tree.pre_tick_handlers) == (3, [])
    assert [set(vars(node)) for node in flattened(tree.root)] == attributes


def test_viewing_a_tree_again_closes_its_earlier_viewer():
    root = small_tree()
    heedful.view(root, paused=True)
    with heedful.view(root):
        root.tick_once()
    assert "tick" not in vars(root)


def test_a_subtree_and_a_value_changed_in_place_are_recorded_tick_by_tick(tmp_path):
    root = small_tree()
    Blackboard.set("seen", seen := [])
    with heedful.view(root.children[1], record=tmp_path / "run"):
        for number in range(3):
            seen.append(number)
            root.tick_once()
    values = [state["blackboard"]["/seen"] for state in replayed(tmp_path / "run").values()]
    assert values == ["[]", "[0]", "[0, 1]", "[0, 1, 2]"]


def test_a_stalled_page_holds_up_neither_the_tree_nor_another_page_nor_closing():
    root = small_tree()
    viewer = heedful.view(root)
    with page_of(viewer.address) as stalled, page_of(viewer.address) as page:
        stalled.connection.recv_flow_control.acquire()  # it stops reading its socket
        for tick in range(1, 31):  # 9 MB, which is more than a socket holds
            Blackboard.storage.update({f"/{key}": f"{tick} {'x' * 290}" for key in range(1000)})
            root.tick_once()
            page.until(lambda state, tick=tick: state["ticks"] == tick)
        viewer.close()
        stalled.connection.recv_flow_control.release()
    assert "tick" not in vars(root)


def test_bad_arguments_are_named_and_leave_the_tree_alone(tmp_path):
    root = small_tree()
    (tmp_path / "kept").write_text("mine")
    with pytest.raises(TypeError, match="not list"):
        heedful.view([root])
    with pytest.raises(Problem, match="kept: it exists already"):
        heedful.view(root, record=tmp_path / "kept")
    with heedful.view(small_tree()) as other, pytest.raises(Problem, match="port: cannot use"):
        heedful.view(root, port=int(other.address.split(":")[2].partition("/")[0]))
    assert ((tmp_path / "kept").read_text(), "tick" in vars(root)) == ("mine", False)
