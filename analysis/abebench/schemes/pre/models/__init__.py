"""The independent models of this family. They share no code with impl/."""
