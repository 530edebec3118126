"""The local models that Talewright picks by itself."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    vision: str
    writer: str


SMALL_VISION = "HuggingFaceTB/SmolVLM-500M-Instruct"
SMALL_WRITER = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
LARGE_MODEL = "Qwen/Qwen3-VL-4B-Instruct"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
SCORER = "HuggingFaceTB/SmolLM2-360M-Instruct"
"""What a continuation scorer is trained from."""
LISTENER = "openai/whisper-base"
VOICES = "rhasspy/piper-voices"
VOICE = "en_US-ljspeech-medium"

SMALL = Profile(SMALL_VISION, SMALL_WRITER)
LARGE = Profile(LARGE_MODEL, LARGE_MODEL)

LARGE_MEMORY = 11 * 10**9
"""Accelerator memory for the large profile: its weights in 16 bits, and room for a batch."""

DOWNLOAD_BYTES = {
    "HuggingFaceTB/SmolVLM-500M-Instruct": 1_020_000_000,
    "HuggingFaceTB/SmolLM2-135M-Instruct": 272_000_000,
    "HuggingFaceTB/SmolLM2-360M-Instruct": 727_000_000,
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": 3_426_000_000,
    "Qwen/Qwen3-VL-4B-Instruct": 8_900_000_000,
    EMBEDDER: 92_000_000,
    "openai/whisper-tiny": 155_000_000,
    "openai/whisper-base": 295_000_000,
    "openai/whisper-small": 971_000_000,
    "en_US-ljspeech-medium": 64_000_000,
    "en_US-john-medium": 64_000_000,
    "en_GB-cori-high": 114_000_000,
}
"""Rounded, so that the size can be told before any connection is made."""
