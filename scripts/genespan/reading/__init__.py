"""The files that users bring, read as they are written or refused."""
