"""Ways of counting. `brute_force` calls a rule on every outcome, and every other engine must agree with it."""
