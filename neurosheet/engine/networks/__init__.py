"""The learning rules of the classic networks. Each line is in reading order.

One layer       delta_rule, perceptron_rule
Memories        hebb, hopfield
Prototypes      competition, kohonen, lvq, rbf
Growing         incremental, incremental_unit
"""
