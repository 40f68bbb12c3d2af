from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.storyteller.forest import FOREST, forest
from tests.systems import play_freely
from tests.table import Table

NAMES = [each["name"] for each in FOREST["characters"]]
ACTIONS = [
    *("attack {b}", "attack {b} kick at=head", "attack {b} bow", "attack {b} club bonus=6", "attack", "disarm {b}"),
    *("sweep {b}", "slam {b}", "grapple {b} bonus=3", "escape", "reverse", "squeeze", "release", "dodge", "parry"),
    *("block", "take", "aim {b}", "ready", "ready stone", "stand", "move run", "actions {n}", "roll"),
    *("roll Stamina+Brawl diff {n}", "roll {n}d10 vs 6", "orders defend=parry else=block"),
    *("orders defend=ask else=take", "odds sweep {b}", "sheet", "battle"),
]
RULINGS = [
    *("combat", "round", "combat end", "scene Ford who={a}", "undo", "undo #{n}{n}", "undo #1{n}", "fix diff {n}"),
    *("fix #1{n} bonus={n}", "fix defence={n}", "reveal", "damage {a} {n}", "damage {a} {n}d10 bashing"),
    *("heal {a} {n}", "condition {a} +prone", "condition {a} -disarmed", "set {a} health={n}"),
    *("set {a} max health={n} dexterity=0", "retire {a}", "join {a}", "ask Mrak Wits+Brawl", "npc {a}"),
]

forms = st.one_of(
    st.builds("{} as={{a}}{}".format, st.sampled_from(ACTIONS), st.sampled_from(["", "", "", " secret"])),
    st.sampled_from(RULINGS),
)
names = st.sampled_from(NAMES)
tags = st.builds(lambda form, a, b, n: form.format(a=a, b=b, n=n), forms, names, names, st.integers(0, 9))
posts = st.tuples(st.lists(tags, min_size=3, max_size=8), st.sampled_from(["main", "main", "cave"]), st.integers(0, 30))
options = st.fixed_dictionaries(
    {
        "tens": st.sampled_from(["once", "twice", "again"]),
        "action_budget": st.sampled_from(["flag", "refuse"]),
        "wound_penalties": st.sampled_from([[], [0, 1, 5]]),
    }
)


@settings(derandomize=True, max_examples=10, deadline=None, database=None, phases=[Phase.generate])
@given(options, st.lists(posts, min_size=5, max_size=8), st.integers(0, 999))
def test_no_tag_crashes_and_health_stays_in_bounds(settings, posts, seed):
    play_freely(forest(table=Table, **settings), [("master", *post) for post in posts], seed)
