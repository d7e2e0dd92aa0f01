"""Other people's files, turned into designs and things."""
