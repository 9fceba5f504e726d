"""`hubbub label`."""

from hubbub.cli.options import Inputs, Model, Output


def label(inputs: Inputs, output: Output, model: Model = None) -> None:
    """Label each post with its language, its sentiment, and fact or opinion."""
    from hubbub.cli import inputs as sources
    from hubbub.cli import outputs
    from hubbub.models import Labeller

    outputs.check(output, inputs)
    posts, _ = sources.load(inputs, Labeller(model))
    outputs.deliver(posts, output)
