"""Every kind of input becomes typed columns of small integer codes here, so that no other code need know its form."""
