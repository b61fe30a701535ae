"""Course files as typed, validated models."""
