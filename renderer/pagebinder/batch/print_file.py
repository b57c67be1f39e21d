"""Joins the records' PDFs into one, in which each numbers its own pages."""

import gc
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from pagebinder.batch.stored import Batch, Made
from pagebinder.contract.spec.pdf import Pdf, is_accessible, is_archival
from pagebinder.contract.status import Result
from pagebinder.contract.steps import Secret
from pagebinder.engines.registry import TRAITS
from pagebinder.exchange import progress
from pagebinder.exchange.finishing import Description
from pagebinder.merge.encryption import encrypt
from pagebinder.merge.fonts.pool import FontPool
from pagebinder.merge.inserted import Inserter
from pagebinder.merge.join import Binder, PageHook
from pagebinder.merge.links import Links
from pagebinder.merge.metadata import describe
from pagebinder.merge.places import Places
from pagebinder.merge.standards import Standard
from pagebinder.merge.tags.foreign import graft
from pagebinder.merge.tags.tree import Structure
from pagebinder.pdf.foreign import open_foreign
from pagebinder.pdf.output import Output
from pagebinder.plan.prepare.finishing import plan_finishing

_UNTITLED = "Print file"


def bind_print_file(
    batch: Batch, records: Iterable[tuple[Made, Path]], target: Path, secrets: Mapping[str, Secret]
) -> Result:
    options = Pdf.model_validate_json(batch.pdf)
    # No record's title stands for all.
    finishing = plan_finishing(Description(_UNTITLED, "", "", "", batch.language), options, [])
    variant, labels = finishing.variant, list[Any]()
    with target.open("wb") as file:
        output = Output(file)
        encrypt(output, finishing.encryption, secrets)
        binder, links = Binder(output), Links(Places([]), 0, "", is_in_book=False)
        inserter = Inserter(binder, is_archival=is_archival(variant))
        pools = {name: FontPool(output, traits) for name, traits in TRAITS.items()}
        language = finishing.description.language
        structure = (
            Structure(output, language, is_strict=is_accessible(variant)) if options.is_tagged else None
        )
        hooks: list[PageHook] = [partial(graft, structure, output)] if structure else []
        for made, path in records:
            count = len(binder.output_pages)
            if batch.start_on != "Any" and bool(count % 2) != (batch.start_on == "Left"):
                labels += [count, {}]
                binder.add_empty_page(*_first_paper(path), links)
            labels += [len(binder.output_pages), {"/S": b"/D"}]
            inserter.add(path, links, takes_layers=False, hooks=hooks, fonts=pools[made.engine].take)
            # The collector is off, and each reader is a cycle.
            gc.collect(0)
            progress.tell(f"{len(binder.output_pages):,} pages joined")
        output.catalog["/PageLabels"] = {"/Nums": labels}
        binder.close_pages()
        if structure:
            structure.finish()
        for pool in pools.values():
            pool.store()
        if variant:
            Standard(variant).finish(output)
        size, digest = output.finish(describe(output, finishing))
    return Result(pages=len(binder.output_pages), bytes=size, sha256=digest)


def _first_paper(path: Path) -> tuple[float, float]:
    with open_foreign(path) as pdf:
        return pdf.papers[0].width, pdf.papers[0].height
