"""What the journal keeps and for how long, and the quota on machines' files."""

from datetime import timedelta

import apsw
import pytest

from protocol import actions as do
from protocol.components import Computer
from protocol.values import ChunkId
from tests.support.agents import Hired
from tests.support.griefing import HOUR_S, entries, require_sound, roll_back, timed_world, trust, undone
from tests.support.machines import attempt, machine
from tests.support.worlds import Player, box, run_for
from world.core.journal import Retention
from world.core.journalling import SCRIPTED_WRITES_S, SECOND_THOUGHTS_S
from world.core.world import Quotas
from world.storage.schema import MIGRATIONS, migrate
from world.storage.sqlite_store import SqliteStore

POST = box("post", (0, 0.25, 0), (0.5, 0.5, 0.5))


@pytest.fixture
def world():
    return timed_world()


@pytest.fixture
def griefer(world):
    return Player(world, "griefer")


def disk(player):
    return player.build(POST, components=[Computer(storage_bytes=1 << 20)])


def test_walking_using_and_refusals_leave_no_entry(world, griefer):
    body, door = griefer.body((5, 10, 5)), machine(griefer, "events.on('use', function() store.used = 1 end)")
    before = entries(world)
    griefer.walk(body, 90, 5)
    griefer.do(do.UseEntity(door))
    griefer.refused(do.WriteFile(door, "/big.txt", "x" * 70_000))
    assert entries(world) == before


def test_a_failed_script_event_takes_its_entries_with_it(world, griefer):
    hired = Hired(griefer)
    design, before = griefer.design(POST), entries(world).count("built")
    assert "oops" in attempt(
        griefer, hired.summary.home, f"assert(agent.build('{design}', 40, 40)) error('oops')"
    )
    assert entries(world).count("built") == before
    require_sound(world)


@pytest.mark.parametrize(("after_s", "kept"), [(SECOND_THOUGHTS_S - 1, 0), (SECOND_THOUGHTS_S, 4)])
def test_second_thoughts_leave_nothing(world, griefer, after_s, kept):
    post, land = griefer.build(POST), (ChunkId(3, 3),)
    griefer.do(do.ClaimLand(land))
    world.wait(after_s)
    griefer.do(do.DemolishEntity(post))
    griefer.do(do.ReleaseLand(land))
    assert len(entries(world)) == kept
    assert undone(roll_back(world)) == {} and world.store.count_claimed() == (0, 0)


def test_a_scripts_writes_to_its_own_file_share_entries(world, griefer):
    diary = machine(griefer, "while true do fs.append('/diary.txt', 'x') world.sleep(1) end")
    world.wait(2 * HOUR_S)
    for _ in range(6):
        run_for(world, 1)
        world.wait(SCRIPTED_WRITES_S / 3)
    assert entries(world).count("wrote") == 3
    assert undone(roll_back(world)) == {"files": 1}
    assert griefer.do(do.ReadFile(diary, "/diary.txt")).text == "x"


def test_old_entries_go_a_few_at_a_commit_and_a_rollback_says_so(world, griefer):
    design = griefer.design(POST)
    for x in range(40):
        griefer.spawn(design, (x, 10, 5))
    world.wait(HOUR_S)
    griefer.spawn(design, (5, 10, 9))
    world.retention = Retention(keep=timedelta(hours=2))
    world.commit()
    world.wait(HOUR_S + 1)
    world.commit()
    assert len(entries(world)) == 41, "a world at rest writes nothing"
    world.commit(even_the_time=True)
    assert 1 < len(entries(world)) < 41
    for _ in range(3):
        world.commit(even_the_time=True)
    assert len(entries(world)) == 1
    assert roll_back(world, since_s=60)["whole_for_s"] is None
    report = roll_back(world, since_s=3 * HOUR_S)
    assert report["whole_for_s"] == 2 * HOUR_S + 1 and undone(report) == {"taken_down": 1}


def test_a_world_that_no_server_runs_drops_nothing(world, griefer):
    griefer.build(POST)
    world.wait(1000 * HOUR_S)
    world.commit()
    assert entries(world) == ["built"]


@pytest.mark.parametrize("churned", ["griefer", "accomplice", "victim"])
def test_churning_past_the_size_drops_only_the_churn(world, griefer, churned):
    victim, owner = Player(world, "victim"), Player(world, churned)
    world.retention = Retention(megabytes=1)
    drive = disk(owner)
    owner.do(do.WriteFile(drive, "/junk.txt", "precious"))
    trust(owner, griefer, drive)
    trust(victim, griefer, house := victim.build(POST, at=(9, 10, 9)))
    griefer.do(do.DemolishEntity(house))
    eyesore = griefer.build(POST, at=(20, 10, 20))
    for number in range(30):
        griefer.do(do.WriteFile(drive, "/junk.txt", f"{number:100000}"))
        world.commit()
        assert sum(world.store.journal.shares().values()) <= 1 << 20
    assert roll_back(world)["whole_for_s"] is not None
    assert world.entities.get(house) and not world.entities.get(eyesore)
    assert churned == "griefer" or owner.do(do.ReadFile(drive, "/junk.txt")).text == "precious"
    assert world.store.journal.dropped_until_s(victim.actor.owner) is None


def test_files_are_refused_just_past_an_accounts_quota(world, griefer):
    hired, other = Hired(griefer), Player(world, "other")
    world.quotas = Quotas(file_bytes=1000)
    own, agents, others = disk(griefer), disk(hired), disk(other)
    griefer.do(do.WriteFile(own, "/a.txt", "é" * 300))
    hired.do(do.WriteFile(agents, "/a.txt", "x" * 400))
    trust(griefer, other, own)
    for writer, drive in ((griefer, own), (hired, agents), (other, own)):
        assert "1,000 bytes" in writer.refused(do.WriteFile(drive, "/b.txt", "x"))
    assert "1,000 bytes" in griefer.refused(do.CreateAgent("Lark", "dummy", ("idle",)))
    other.do(do.WriteFile(others, "/a.txt", "x" * 1000))
    griefer.do(do.WriteFile(own, "/a.txt", "y" * 600))
    hired.do(do.DemolishEntity(agents))
    griefer.do(do.WriteFile(own, "/b.txt", "x" * 400))
    world.quotas = Quotas(file_bytes=10)
    griefer.do(do.WriteFile(own, "/b.txt", "less"))
    require_sound(world)


@pytest.mark.parametrize(("length", "fits"), [(992, True), (993, False)])
def test_a_store_counts_toward_the_quota(length, fits):
    world = timed_world(quotas=Quotas(file_bytes=1000))
    hoarder = machine(Player(world), f"store.a = string.rep('x', {length})")
    error = world.entities.get(hoarder)[Computer].processes[0].last_error
    assert error is None if fits else "1,000 bytes" in error


def test_an_upgraded_world_counts_its_files_and_knows_that_its_journal_is_new(tmp_path):
    db = apsw.Connection(str(tmp_path / "world.sqlite"))
    migrate(db, MIGRATIONS[:3])
    db.execute("""INSERT INTO accounts VALUES ('a', 'ann', 'Ann', 'Ann', x'00', NULL, 0, 0);
                  INSERT INTO entities VALUES ('m', '', 'player:a', '', '', NULL, 1, '');
                  INSERT INTO notes VALUES ('m', 'files', '/a', 'é'), ('m', 'store', '', '{}');
                  INSERT INTO notes VALUES ('m', 'users', '', '{}')""")
    db.close()
    store = SqliteStore(tmp_path / "world.sqlite")
    assert (store.machines.file_bytes("player:a"), store.journal.dropped_until_s("player:a")) == (4, 0)
