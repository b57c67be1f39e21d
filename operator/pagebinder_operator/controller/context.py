"""What every reconcile works with."""

from dataclasses import dataclass

from pagebinder.contract.settings import Settings
from pagebinder_operator.config import Config
from pagebinder_operator.controller.scratch import Scratch
from pagebinder_operator.controller.turns import Turns
from pagebinder_operator.controller.view import View
from pagebinder_operator.kube import Kube
from pagebinder_operator.store import Store


@dataclass(frozen=True)
class Context:
    config: Config
    settings: Settings
    kube: Kube
    store: Store
    scratch: Scratch
    view: View
    turns: Turns
