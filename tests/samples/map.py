from support import Sample, write


def sample():
    for number in range(12):
        write(f"src/box{number}.py", "".join(f"def größe_{number}_{n}(): ...\n" for n in range(9)))
    return Sample(["src"])
