// Made by tools/training/pitch_tuning.py.
{0.500000f, 2.33333f, 2.40000f, 1.00000f, 1.81818f, 4.00000f}
