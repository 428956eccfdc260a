"""A user's Python file that defines `bets`, `figures()`, or both."""

import hashlib
import os
import sys
import traceback
from pathlib import Path
from types import ModuleType

from oddsverify.errors import OddsError, Place, error_at, reworded
from oddsverify.games.game import Game, Provenance, as_game, check_facts
from oddsverify.options import as_keyword, spelling
from oddsverify.readers.files import open_bytes
from oddsverify.readers.model_inputs import data_digests, files_opened
from oddsverify.warning import collected_warnings


def _failure(path: Path, error: BaseException) -> OddsError:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    ours = error if isinstance(error, OddsError) else OddsError(f"the model raised {type(error).__name__}: {error}")
    with_notes = reworded(ours, " ".join([str(ours), *getattr(error, "__notes__", [])]))
    return error_at(Place(path, line=lines[-1] if lines else None), with_notes)


def read_model(path: Path) -> Game:
    """Run the file. Only the command line and the caller get here: no data file can name a model."""
    with open_bytes(path, "a text file") as stream:
        source = stream.read()
    sha256 = hashlib.sha256(source).hexdigest()
    module = ModuleType(f"oddsverify_model_{sha256[:12]}")
    module.__file__, folder = str(path), str(path.resolve().parent)
    sys.modules[module.__name__] = module  # dataclasses look their module up while it runs.
    sys.path.insert(0, folder)
    try:
        with files_opened() as opened, collected_warnings() as raised:
            with spelling(as_keyword):  # The model passes its options in Python, whoever runs it.
                exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
            if not (hasattr(module, "bets") or hasattr(module, "figures")):
                raise OddsError("a model defines `bets` (name to Bet or Solution), `figures()`, or both")
            game = as_game(module, path.stem)
            check_facts(game)
        inputs = {path.name: sha256} | data_digests(opened, Path(os.path.abspath(path.parent)))
        # A model may keep only a figure of a game that warned.
        unlisted = [warning for warning in raised if not any(own.endswith(warning) for own in game.warnings)]
        game.provenance = Provenance(inputs, warnings=tuple(unlisted))
    except (Exception, SystemExit) as error:
        raise _failure(path, error) from error
    finally:
        if folder in sys.path:
            sys.path.remove(folder)
        # Unlisted, its functions travel to an executor's workers by value.
        sys.modules.pop(module.__name__, None)
    return game
