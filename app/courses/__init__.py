"""The live course and the draft, kept in the database so that every process sees the same."""
