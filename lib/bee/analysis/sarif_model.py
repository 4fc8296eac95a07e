"""The parts of SARIF 2.1.0 that a diagnostic is made of. Writers put null where they should leave a key out."""

from typing import Any

from msgspec import Struct


class Part(Struct, rename="camel", omit_defaults=True, gc=False):
    pass


class Message(Part):
    text: str | None = None
    markdown: str | None = None
    id: str | None = None
    arguments: list[Any] | None = None


class ArtifactLocation(Part):
    uri: str | None = None
    uri_base_id: str | None = None
    index: int | None = None


class Region(Part):
    start_line: int | None = None
    end_line: int | None = None
    start_column: int | None = None


class PhysicalLocation(Part):
    artifact_location: ArtifactLocation | None = None
    region: Region | None = None


class Location(Part):
    physical_location: PhysicalLocation | None = None


class ComponentReference(Struct, omit_defaults=True, frozen=True, gc=False):
    index: int | None = None
    guid: str | None = None


class Reference(Struct, rename="camel", omit_defaults=True, frozen=True, gc=False):
    """To a descriptor. It is the key of a cache."""

    id: str | None = None
    index: int | None = None
    guid: str | None = None
    tool_component: ComponentReference | None = None


class Suppression(Part):
    status: str | None = None
    # One published schema of 2.1.0 has this name for it.
    state: str | None = None


class Provenance(Part):
    invocation_index: int | None = None


class Result(Part):
    rule_id: str | None = None
    rule_index: int | None = None
    rule: Reference | None = None
    kind: str | None = None
    level: str | None = None
    message: Message | str | None = None
    locations: list[Location] | None = None
    analysis_target: ArtifactLocation | None = None
    suppressions: list[Suppression] | None = None
    baseline_state: str | None = None
    provenance: Provenance | None = None


class Configuration(Part):
    level: str | None = None


class Descriptor(Part):
    """A rule, or a kind of notification."""

    id: str | None = None
    guid: str | None = None
    default_configuration: Configuration | None = None
    short_description: Message | None = None
    message_strings: dict[str, Message] | None = None


class Component(Part):
    name: str | None = None
    guid: str | None = None
    rules: list[Descriptor] | None = None
    notifications: list[Descriptor] | None = None
    global_message_strings: dict[str, Message] | None = None


class Tool(Part):
    driver: Component | None = None
    extensions: list[Component] | None = None


class Thrown(Part):
    message: Message | str | None = None


class Notification(Part):
    descriptor: Reference | None = None
    level: str | None = None
    message: Message | str | None = None
    locations: list[Location] | None = None
    exception: Thrown | None = None


class Override(Part):
    descriptor: Reference | None = None
    configuration: Configuration | None = None


class Invocation(Part):
    execution_successful: bool | None = None
    tool_execution_notifications: list[Notification] | None = None
    tool_configuration_notifications: list[Notification] | None = None
    rule_configuration_overrides: list[Override] | None = None
    notification_configuration_overrides: list[Override] | None = None
    process_start_failure_message: str | None = None


class Conversion(Part):
    """How another tool's output became SARIF."""

    tool: Tool | None = None
    invocation: Invocation | None = None


class Artifact(Part):
    location: ArtifactLocation | None = None


class RunFacts(Part):
    """All of a run but its results, which may come before it."""

    tool: Tool | None = None
    invocations: list[Invocation] | None = None
    conversion: Conversion | None = None
    artifacts: list[Artifact] | None = None
    original_uri_base_ids: dict[str, ArtifactLocation] | None = None
    external_property_file_references: dict[str, Any] | None = None


def keys_of(*parts: type[Struct]) -> frozenset[str]:
    return frozenset(key for part in parts for key in part.__struct_encode_fields__)


RESULT_KEYS = keys_of(
    Result,
    Message,
    Location,
    PhysicalLocation,
    ArtifactLocation,
    Region,
    Reference,
    ComponentReference,
    Suppression,
    Provenance,
)
ARTIFACT_KEYS = keys_of(Artifact, ArtifactLocation)
