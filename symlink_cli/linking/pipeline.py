"""Link paragraphs with the published pipeline: entities first, then a vote on each pair of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from symlink_cli.document import Paragraph
from symlink_cli.errors import SymlinkError
from symlink_cli.linking.pipeline_entities import EntityFinder, EntitySettings
from symlink_cli.linking.pipeline_pairs import PairSettings
from symlink_cli.linking.pipeline_relations import RelationVoters
from symlink_cli.linking.voting import check_votes
from symlink_cli.runtime.devices import choose_device
from symlink_cli.runtime.folders import CONFIG, ModelFolder, open_model

_CHUNK_PARAGRAPHS = 32


@dataclass(frozen=True, kw_only=True)
class PipelineLinker:
    """Without `votes`, a link needs every voter, which is what the paper found best."""

    entities: EntityFinder
    relations: RelationVoters
    votes: int | None = None

    @classmethod
    def load(cls, folder: ModelFolder, *, device: str, threads: int | None) -> PipelineLinker:
        ner, re = open_part(folder, "ner"), open_part(folder, "re")
        device = choose_device(device)

        from symlink_cli.networks.marked_pairs import MarkedPairNetwork
        from symlink_cli.networks.mrc import MrcNetwork
        from symlink_cli.runtime.torch_backend import TorchBackend

        networks: list[MrcNetwork | MarkedPairNetwork] = [
            MrcNetwork.load(ner),
            *(MarkedPairNetwork.load(re, name) for name in re.config["weights"]),
        ]
        for network in networks:
            network.encoder.merge_adapter()
        finder, *voters = (TorchBackend(network.to(device), threads) for network in networks)
        return cls(
            entities=EntityFinder(finder, ner.vocabulary(), EntitySettings(**ner.config["settings"])),
            relations=RelationVoters(voters, re.vocabulary(), PairSettings(**re.config["settings"])),
        )

    @property
    def n_voters(self) -> int:
        return len(self.relations.voters)

    def with_votes(self, votes: int) -> PipelineLinker:
        return replace(self, votes=check_votes(votes, self.n_voters))

    def link(
        self, paragraphs: Sequence[Paragraph], *, advance: Callable[[int], object] | None = None
    ) -> list[Paragraph]:
        linked: list[Paragraph] = []
        for at in range(0, len(paragraphs), _CHUNK_PARAGRAPHS):
            chunk = paragraphs[at : at + _CHUNK_PARAGRAPHS]
            linked += self.link_entities(self.entities.find(chunk))
            if advance:
                advance(len(chunk))
        return linked

    def link_entities(self, paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
        return self.relations.relate(paragraphs, self.votes or self.n_voters)


def has_part(folder: ModelFolder, part: str) -> bool:
    return (folder.path / part / CONFIG).is_file()


def open_part(folder: ModelFolder, part: str) -> ModelFolder:
    """The entity model (`ner`) or the relation models (`re`), each in a folder of that name."""
    if not has_part(folder, part):
        raise SymlinkError(f"the model in {folder.path} is not complete: run `symlink train {part}` into it")
    return open_model(folder.path / part)
