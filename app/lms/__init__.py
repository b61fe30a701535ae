"""The school's own systems: rosters in, grades out, LTI 1.3 and single sign-on."""
