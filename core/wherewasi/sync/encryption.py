"""The encryption of personal sync: libsodium's XChaCha20-Poly1305, sealed boxes and keyed BLAKE2b."""

import hashlib
import json
import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property

from nacl.exceptions import CryptoError
from nacl.public import PrivateKey, PublicKey, SealedBox
from nacl.secret import Aead

from wherewasi.model.hub_protocol import to_bytes, to_text
from wherewasi.model.values import Unprintable

_KEY_ID_BYTES = 4


def new_key() -> bytes:
    return secrets.token_bytes(Aead.KEY_SIZE)


def derived(key: bytes, purpose: str, size: int = 32) -> bytes:
    return hashlib.blake2b(purpose.encode(errors="surrogatepass"), key=key, digest_size=size).digest()


class Ring(Unprintable, frozen=True, dict=True):
    """Every key that the user's machines have had, the oldest first."""

    keys: tuple[bytes, ...]
    unlinked: frozenset[str] = frozenset()
    """Machines that must stay out, even if the hub is restored to a time before they were put out."""
    public_keys: Mapping[str, str] = {}
    """Of the machines that were given the newest key when it was made, by their ids."""

    @property
    def key_id(self) -> str:
        return _id_of(self.keys[-1]).hex()

    def tag(self, name: str) -> bytes:
        """What the hub knows a name by. It is from the first key, so it outlasts a change of key."""
        return derived(self._naming_key, name, 16)

    def seal(self, plain: bytes, context: str) -> str:
        """It opens only in the same context, so the hub cannot pass one record off as another."""
        key_id, box = next(reversed(self._boxes.items()))
        return to_text(key_id + box.encrypt(plain, context.encode()))

    def open(self, sealed: str, context: str) -> bytes | None:
        with suppress(ValueError, KeyError, CryptoError):
            raw = to_bytes(sealed)
            return self._boxes[raw[:_KEY_ID_BYTES]].decrypt(raw[_KEY_ID_BYTES:], context.encode())
        return None

    def holds(self, other: "Ring") -> bool:
        return {*self.keys} >= {*other.keys} and self.unlinked >= other.unlinked

    def renewed(self, other: "Ring", unlinked: Iterable[str]) -> "Ring":
        keys = (*dict.fromkeys((*self.keys, *other.keys)), new_key())
        return Ring(keys, self.unlinked.union(other.unlinked, unlinked))

    def wrap(self, ring: "Ring") -> str:
        fields = {"keys": [*map(to_text, ring.keys)], "unlinked": sorted(ring.unlinked)}
        return self.seal(json.dumps(fields | {"public_keys": ring.public_keys}).encode(), "ring")

    def unwrap(self, sealed: str) -> "Ring | None":
        if not (fields := json.loads(self.open(sealed, "ring") or "null")):
            return None
        keys = tuple(map(to_bytes, fields["keys"]))
        return Ring(keys, frozenset(fields["unlinked"]), fields.get("public_keys", {}))

    @cached_property
    def _naming_key(self) -> bytes:
        return derived(self.keys[0], "names")

    @cached_property
    def _boxes(self) -> dict[bytes, Aead]:
        return {_id_of(key): Aead(derived(key, "records")) for key in self.keys}


class Identity(Unprintable, frozen=True):
    """All that one machine is to one hub. Only the seed is stored, among the user's keys."""

    seed: bytes

    @property
    def token(self) -> str:
        return derived(self.seed, "token").hex()

    @property
    def machine_id(self) -> str:
        return derived(self.seed, "machine", 8).hex()

    @property
    def safe(self) -> Ring:
        """Under which the ring is kept on this machine's disk."""
        return Ring((derived(self.seed, "safe"),))

    def profile(self, ring: Ring, name: str) -> str:
        """Return this machine's name and public key, sealed. The protocol calls it "card".

        The seal keeps the hub from slipping in a machine of its own to be given the next key.
        """
        fields = {"name": name, "public_key": to_text(bytes(self._private.public_key))}
        return ring.seal(json.dumps(fields).encode(), f"card {self.machine_id}")

    def take(self, granted: str) -> bytes | None:
        with suppress(ValueError, CryptoError):
            return SealedBox(self._private).decrypt(to_bytes(granted))
        return None

    @property
    def _private(self) -> PrivateKey:
        return PrivateKey.from_seed(derived(self.seed, "private key"))


def read_profile(ring: Ring, machine_id: str, profile: str | None) -> dict[str, str]:
    """Empty for one that none of the user's machines wrote."""
    return dict(json.loads(ring.open(profile or "", f"card {machine_id}") or "{}"))


def vouched(ring: Ring, profiles: Mapping[str, str | None]) -> dict[str, str]:
    """Public keys by machine. A profile under an earlier key may come from a machine since unlinked."""
    newest = Ring(ring.keys[-1:])
    read = {machine_id: read_profile(newest, machine_id, profile) for machine_id, profile in profiles.items()}
    return {machine_id: it["public_key"] for machine_id, it in read.items() if it} | {**ring.public_keys}


def grant(ring: Ring, public_key: str) -> str:
    return to_text(SealedBox(PublicKey(to_bytes(public_key))).encrypt(ring.keys[-1]))


def _id_of(key: bytes) -> bytes:
    return derived(key, "id", _KEY_ID_BYTES)
