"""The scripts of the shipped designs. They have no powers that anybody else's lack."""
