"""Conan's combat: attacks, damage, reactions, actions and the state of a fight."""
