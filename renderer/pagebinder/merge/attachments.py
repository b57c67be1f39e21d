"""Embeds the files of `spec.pdf.attachments`."""

import re
from pathlib import Path

from pagebinder.exchange.assets import at_hand
from pagebinder.exchange.finishing import AttachedFile
from pagebinder.pdf.output import Output
from pagebinder.pdf.syntax import encoded, name

# What PDF/A-3 accepts as a media type.
_MEDIA_TYPE = re.compile(r"[-\w+.]{1,30}/[-\w+.]{1,90}", re.ASCII)


def attach(output: Output, attachments: list[AttachedFile], folder: Path) -> None:
    files = {}
    for attachment in attachments:
        is_known = _MEDIA_TYPE.fullmatch(attachment.media_type)
        media_type = attachment.media_type if is_known else "application/octet-stream"
        file = at_hand(folder / attachment.file)
        entries = {
            "/Type": b"/EmbeddedFile",
            "/Subtype": name(f"/{media_type}"),
            "/Params": {"/Size": file.stat().st_size}
            | ({"/ModDate": f"D:{attachment.issued}"} if attachment.issued else {}),
        }
        content = output.stream_file(entries, file)
        files[attachment.name] = output.put(
            {
                "/Type": b"/Filespec",
                "/F": attachment.name,
                "/UF": attachment.name,
                "/Desc": attachment.description or attachment.name,
                "/AFRelationship": name(f"/{attachment.relationship}"),
                "/EF": {"/F": content, "/UF": content},
            }
        )
    if files:
        ordered = [part for key in sorted(files, key=encoded) for part in (key, files[key])]
        output.names["/EmbeddedFiles"] = output.put({"/Names": ordered})
        output.catalog["/AF"] = list(files.values())
