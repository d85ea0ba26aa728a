"""Playtests, written up."""
