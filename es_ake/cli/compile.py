"""`es-ake compile`."""


def compile_all() -> None:
    """Compile every kernel now, for images and deployments."""
    from es_ake.compiling import compile_kernels

    compile_kernels()
    print("The kernels are compiled.")
