"""Recording coding agents through their clients' hooks, with no help from the agent."""
