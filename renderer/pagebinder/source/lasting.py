"""Chunks are kept under a hash that covers the base address, and a dated report has a new one every day."""

from pagebinder.network import urls
from pagebinder.source import markup
from pagebinder.source.bundle import Bundle


def lasting_base(bundle: Bundle) -> str:
    """Drops the base's file name and query, or else only its query, if that changes no link."""
    base = bundle.base_url.partition("#")[0]
    shorter = [url for url in (urls.resolve(base, "."), base.partition("?")[0]) if url != base]
    if not shorter or bundle.restore_script:
        return bundle.base_url
    links = {
        link.attrs.sget("href").strip()
        for scope in markup.scopes(bundle.tree)
        for link in scope.css('[href]:not([href^="#"], base)')
    }
    # What leads to the base stays inside the PDF, so nothing may lead to the old one or the new one.
    targets = {urls.key(urls.resolve(base, link)) for link in links}
    targets |= bundle.assets.found.keys() | bundle.assets.failed.keys()
    if urls.key(base) in targets:
        return bundle.base_url
    needs_file_name = any(link.startswith("?") for link in links)
    fitting = (url for url in shorter if not needs_file_name or base.startswith(f"{url}?"))
    return next((url for url in fitting if urls.key(url) not in targets), bundle.base_url)
