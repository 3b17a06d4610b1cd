"""What perfcheck says on a card that NVML reports as confidential."""


def test_a_card_that_is_not_ready_gets_the_command_that_makes_it_so(with_card):
    told = with_card.perfcheck("run", env={"LISTED_CARD_CONFIDENTIAL": "not ready"}, expect=2)
    assert "no usable GPU" in told.stderr and "conf-compute -srs 1" in told.stderr


def test_doctor_and_a_run_doubt_its_times(with_card):
    doubt = "CUDA events unreliable"
    run = ["run", "--rounds=1", "--read=time", "true"]
    for command in (["doctor"], run):
        assert doubt not in " ".join(with_card.perfcheck(*command).stdout.split())
        told = with_card.perfcheck(*command, env={"LISTED_CARD_CONFIDENTIAL": "ready"})
        assert doubt in " ".join((told.stdout + told.stderr).split())
