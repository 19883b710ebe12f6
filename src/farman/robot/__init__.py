"""From words to safe motion: plans, limits, the simulator, the ROS link, and the built-in models."""
