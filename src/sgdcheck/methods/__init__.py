"""Update rules, step schedules and samplers."""
