"""What every reconcile works with."""

from dataclasses import dataclass

from pagebinder.contract.settings import Settings
from pagebinder_operator.config import Config
from pagebinder_operator.kube.client import Kube
from pagebinder_operator.runtime.clock import Clock
from pagebinder_operator.runtime.turns import Turns
from pagebinder_operator.runtime.view import View
from pagebinder_operator.store.buckets import Store
from pagebinder_operator.store.scratch import Scratch


@dataclass(frozen=True)
class Context:
    config: Config
    settings: Settings
    kube: Kube
    store: Store
    scratch: Scratch
    view: View
    turns: Turns
    clock: Clock
