from support import Sample, write


def sample():
    errors = "".join(f"src/cart.c:{line}:5: error: unknown type name 'money'\n" for line in range(1, 30))
    return Sample(
        [write("build.log", f"cc -c src/cart.c\n{errors}make: *** [Makefile:4: cart.o] Error 1\n")], exit_code=1
    )
