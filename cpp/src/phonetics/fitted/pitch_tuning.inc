// Made by tools/training/pitch_tuning.py.
{0.300000f, 0.500000f, 3.60000f, 1.20000f, 9.60000f, 15.0000f, 1.30000f}
