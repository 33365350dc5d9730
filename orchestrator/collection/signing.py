"""Signatures: an in-toto statement of files' hashes, in a DSSE envelope, with an Ed25519 key."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from securesystemslib.dsse import Envelope
from securesystemslib.exceptions import Error as EnvelopeError
from securesystemslib.exceptions import VerificationError
from securesystemslib.signer import CryptoSigner, SSlibKey

from orchestrator.bundle.folder import bounded, read_whole
from orchestrator.bundle.manifest import Manifest
from orchestrator.collection.finding import Collection, Sealed
from orchestrator.collection.public import as_bytes, public_of
from orchestrator.errors import BadInput
from orchestrator.formats import decode_text, digest, json_value, read_text

_PAYLOAD, _STATEMENT = "application/vnd.in-toto+json", "https://in-toto.io/Statement/v1"
_PREDICATE = "urn:orchestrate:bundles:v1"
_PEM = serialization.Encoding.PEM


def new_key(private: Path) -> Path:
    """Returns where the public half is."""
    public, key = private.with_name(f"{private.stem}.pub{private.suffix}"), Ed25519PrivateKey.generate()
    if taken := next((path for path in (private, public) if os.path.lexists(path)), None):
        raise BadInput(f"{taken} exists, and a key is never overwritten. Name another file.")
    try:
        with os.fdopen(os.open(private, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    except (FileNotFoundError, PermissionError, NotADirectoryError) as error:
        raise BadInput(f"{private} cannot be written ({error.strerror}). Name another file.") from error
    public.write_bytes(key.public_key().public_bytes(_PEM, serialization.PublicFormat.SubjectPublicKeyInfo))
    return public


def read_signer(path: Path) -> CryptoSigner:
    try:
        key = serialization.load_pem_private_key(read_text(path).encode(), None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PrivateKey):
        raise BadInput(f"{path}: not an unencrypted Ed25519 private key in PEM. Make one with: orchestrate keygen FILE")
    return CryptoSigner(key)


def read_public_key(path: Path) -> SSlibKey:
    try:
        key = serialization.load_pem_public_key(read_text(path).encode())
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise BadInput(f"{path}: not an Ed25519 public key in PEM. Use the signer's .pub file.")
    return SSlibKey.from_crypto(key)


def seal_of(trial: Sealed) -> Path:
    """The file that holds the hashes of all its others."""
    return trial.bundle.public if trial.is_public else trial.bundle.manifest


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def plans_in(collection: Collection) -> list[Path]:
    files = (path for batch in collection.batches for path in (batch.folder.lock, batch.folder.ledger))
    return [path for path in files if path.is_file() and not path.is_symlink()]


def _subjects(collection: Collection, top: Path) -> Iterator[tuple[str, str]]:
    for path in plans_in(collection):
        yield path.resolve().relative_to(top).as_posix(), hash_of(path)
    for trial in collection.trials:
        bundle, name = trial.bundle, Path(trial.folder).resolve().relative_to(top).as_posix()
        yield f"{name}/{seal_of(trial).name}", hash_of(seal_of(trial))
        if not trial.is_public:
            # So that anyone can make a public export that this signature still covers.
            public = public_of(trial.result, bundle.read(bundle.manifest, Manifest))
            yield f"{name}/{bundle.public.name}", digest(as_bytes(public))


def signed(collection: Collection, top: Path, signer: CryptoSigner) -> bytes:
    """An envelope, whose names start from the folder `top`."""
    statement = {
        "_type": _STATEMENT,
        "subject": [{"name": name, "digest": {"sha256": one}} for name, one in _subjects(collection, top.resolve())],
        "predicateType": _PREDICATE,
        "predicate": {"format": 1, "signed": datetime.now(UTC).isoformat(timespec="seconds")},
    }
    envelope = Envelope(json.dumps(statement).encode(), _PAYLOAD, {})
    envelope.sign(signer)
    return json.dumps(envelope.to_dict(), indent=2).encode() + b"\n"


def is_up_to_date(collection: Collection) -> bool:
    """Whether its signatures, whoever made them, name all its files as they are now."""
    named = {one for path in collection.signatures for one in (vouched_by(path, None) or {}).values()}
    return all(hash_of(path) in named for path in (*plans_in(collection), *map(seal_of, collection.trials)))


def vouched_by(path: Path, key: SSlibKey | None) -> Mapping[str, str] | None:
    """The hashes that the key has signed, by name. None if the envelope does not hold its signature."""
    content = decode_text(read_whole(path, path), path).encode()
    try:
        envelope = Envelope.from_dict(json_value(bounded(content, path), path))
        if key:
            envelope.verify([key], 1)
        statement = json_value(bounded(envelope.payload, path), path)
        kind = (envelope.payload_type, statement["_type"], statement["predicateType"])
        if kind != (_PAYLOAD, _STATEMENT, _PREDICATE) or statement["predicate"]["format"] != 1:
            raise BadInput(f"{path}: it signs something other than bundles, or needs a later release of orchestrate.")
        return {str(one["name"]): str(one["digest"]["sha256"]) for one in statement["subject"]}
    except VerificationError:
        return None
    except (EnvelopeError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise BadInput(f"{path}: not a DSSE envelope of ours ({error}). Ask for it again.") from error
