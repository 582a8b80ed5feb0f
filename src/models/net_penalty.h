/* The elastic net's penalty at one λ, in the columns' own units. */
#pragma once

/* Σ l1ⱼ|βⱼ| + l2ⱼβⱼ²/2, to be added to half the RSS or half the deviance. */
typedef struct NetPenalty {
    double *l1, *l2;
    double ridge; /* λ(1 − α), to which every l2ⱼ is proportional */
} NetPenalty;
