"""The parts of SARIF 2.1.0 that a diagnostic is made of. Writers put null where they should leave a key out."""

from typing import Any

from msgspec import Struct


class SarifObject(Struct, rename="camel", omit_defaults=True, gc=False):
    pass


class Message(SarifObject):
    text: str | None = None
    markdown: str | None = None
    id: str | None = None
    arguments: list[Any] | None = None


class ArtifactLocation(SarifObject):
    uri: str | None = None
    uri_base_id: str | None = None
    index: int | None = None


class Region(SarifObject):
    start_line: int | None = None
    end_line: int | None = None
    start_column: int | None = None


class PhysicalLocation(SarifObject):
    artifact_location: ArtifactLocation | None = None
    region: Region | None = None


class Location(SarifObject):
    physical_location: PhysicalLocation | None = None


class ComponentReference(Struct, omit_defaults=True, frozen=True, gc=False):
    index: int | None = None
    guid: str | None = None


class DescriptorReference(Struct, rename="camel", omit_defaults=True, frozen=True, gc=False):
    """To a descriptor. It is the key of a cache."""

    id: str | None = None
    index: int | None = None
    guid: str | None = None
    tool_component: ComponentReference | None = None


class Suppression(SarifObject):
    status: str | None = None
    # One published schema of 2.1.0 has this name for it.
    state: str | None = None


class Provenance(SarifObject):
    invocation_index: int | None = None


class SarifResult(SarifObject):
    rule_id: str | None = None
    rule_index: int | None = None
    rule: DescriptorReference | None = None
    kind: str | None = None
    level: str | None = None
    message: Message | str | None = None
    locations: list[Location] | None = None
    analysis_target: ArtifactLocation | None = None
    suppressions: list[Suppression] | None = None
    baseline_state: str | None = None
    provenance: Provenance | None = None


class Configuration(SarifObject):
    level: str | None = None


class Descriptor(SarifObject):
    """A rule, or a kind of notification."""

    id: str | None = None
    guid: str | None = None
    default_configuration: Configuration | None = None
    short_description: Message | None = None
    message_strings: dict[str, Message] | None = None


class Component(SarifObject):
    name: str | None = None
    guid: str | None = None
    rules: list[Descriptor] | None = None
    notifications: list[Descriptor] | None = None
    global_message_strings: dict[str, Message] | None = None


class SarifTool(SarifObject):
    driver: Component | None = None
    extensions: list[Component] | None = None


class Thrown(SarifObject):
    message: Message | str | None = None


class Notification(SarifObject):
    descriptor: DescriptorReference | None = None
    level: str | None = None
    message: Message | str | None = None
    locations: list[Location] | None = None
    exception: Thrown | None = None


class Override(SarifObject):
    descriptor: DescriptorReference | None = None
    configuration: Configuration | None = None


class Invocation(SarifObject):
    execution_successful: bool | None = None
    tool_execution_notifications: list[Notification] | None = None
    tool_configuration_notifications: list[Notification] | None = None
    rule_configuration_overrides: list[Override] | None = None
    notification_configuration_overrides: list[Override] | None = None
    process_start_failure_message: str | None = None


class Conversion(SarifObject):
    """How another tool's output became SARIF."""

    tool: SarifTool | None = None
    invocation: Invocation | None = None


class Artifact(SarifObject):
    location: ArtifactLocation | None = None


class RunFacts(SarifObject):
    """All of a run but its results, which may come before it."""

    tool: SarifTool | None = None
    invocations: list[Invocation] | None = None
    conversion: Conversion | None = None
    artifacts: list[Artifact] | None = None
    original_uri_base_ids: dict[str, ArtifactLocation] | None = None
    external_property_file_references: dict[str, Any] | None = None


def keys_of(*parts: type[Struct]) -> frozenset[str]:
    return frozenset(key for part in parts for key in part.__struct_encode_fields__)


RESULT_KEYS = keys_of(
    SarifResult,
    Message,
    Location,
    PhysicalLocation,
    ArtifactLocation,
    Region,
    DescriptorReference,
    ComponentReference,
    Suppression,
    Provenance,
)
ARTIFACT_KEYS = keys_of(Artifact, ArtifactLocation)
