"""The mathematics of learning. Arrays in, arrays out: nothing here knows about sheets.

Read it in this order.

1. A network
    activations     f, beside its derivative
    network         layers and their weights; `initializers` has their first values
    cases           inputs and targets, in batches
2. Backpropagation
    losses          the error E, beside its derivative
    backprop        the forward pass and the backward pass
    objective       E and its gradient, for a network and some cases
3. Training
    methods/        how the weights change: `gradient_descent` first, then the others
    training        the loop that all methods share
    stopping        when it ends; `monitor` takes the readings, and `history` is their record
    linear          a network with no hidden layer needs no loop, and is solved for
4. The classic networks
    decisions       activations that have no slope
    distances       layers that measure nearness
    networks/       their learning rules
5. Time
    feedback        outputs that come back as inputs
    free_run        the error of such a network, and its gradient

`notation`, `observers` and `threads` hold no mathematics.
"""
