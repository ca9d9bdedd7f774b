"""cznlg caption."""

from pathlib import Path
from typing import Annotated

import typer

from .options import DecodingSettings, Detector, Guard, Json, Photos, one_source


def caption(
    model: Annotated[Path, typer.Argument(metavar="MODEL_DIR")],
    images: Annotated[list[str] | None, typer.Argument(metavar="[IMAGE]...")] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--input", metavar="FILE", help="Detections or a COCO file; may be repeated."),
    ] = None,
    photos: Photos = None,
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="OBJECT", help="Name this, not the selector's; may be repeated."),
    ] = None,
    detector: Detector = None,
    min_score: Annotated[
        float, typer.Option(metavar="0..1", help="Leave out less certain detections.")
    ] = 0.5,
    results: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write COCO's results format here.")
    ] = None,
    as_json: Json = False,
    guard: Guard = None,
    settings: DecodingSettings = None,
) -> None:
    """Print a caption for each image. One with none is an empty line, and the reason an error."""
    from cznlg.captioning.commands import caption_all
    from cznlg.captioning.results import check_target, print_captions, write_results
    from cznlg.settings import Decoding, parse_assignments

    one_source(images, files[0] if files else None, "images")
    if results:
        check_target(results, [*(files or ()), *(images or ()), *model.glob("model.json")])
    captions = caption_all(
        model,
        images or (),
        files=files or (),
        photos=photos,
        require=require or (),
        detector=detector,
        min_score=min_score,
        distinct_ids=bool(results),
        **{"guard": guard} | parse_assignments(settings or [], Decoding),
    )
    printed = print_captions(captions, as_json)
    if results:
        write_results(results, printed)
    raise typer.Exit(max((2 if each.refused else not each.ok for each in printed), default=0))
