"""Dream text for tests."""

import re
from pathlib import Path

from tests.support.shared_data import shared_file

MILLPOND = Path(__file__).parents[2] / "examples" / "millpond.dream"

# Its left limbs are at +Z, which is on the right of something that faces +X.
WALKER = """dream 2;
material cloth(style=toon,colors=[#456,#234]);
object walker(label="Walker"){
  measure(kind=person,axis=y,meters=1.8);
  joint hips(bone=root,at=[0,9,0]){
    part pelvis(shape=box,material=cloth,size=[2,2,3.6]);
    joint back(bone=spine,at=[0,1,0]){
      part chest(shape=box,material=cloth,at=[0,2.5,0],size=[2,5,4]);
      part skull(shape=sphere,material=cloth,at=[0,6.4,0],size=[2.6,3.2,2.4]);
      ARMS
    }
    LEGS
  }
}"""
_ARM = """joint arm(bone=SIDE_shoulder,at=[0,4.8,WAY*2.4]){
  part sleeve(shape=capsule,material=cloth,at=[0,-1.5,0],size=[1,3.4,1]);
  joint forearm(bone=SIDE_elbow,at=[0,-3,0]){part cuff(shape=capsule,material=cloth,at=[0,-1.5,0],size=[1,3.4,1]);}
}"""
_LEG = """joint leg(bone=SIDE_hip,at=[0,-.5,WAY]){
  part upper(shape=capsule,material=cloth,at=[0,-2,0],size=[1.5,4.6,1.5]);
  joint lower(bone=SIDE_knee,at=[0,-4,0]){
    part stocking(shape=cylinder,material=cloth,at=[0,-2,0],size=[1.2,4,1.2]);
    joint end(bone=SIDE_ankle,at=[0,-3.7,0]){part boot(shape=box,material=cloth,at=[.5,-.4,0],size=[2.6,.8,1.4]);}
  }
}"""
for _mark, _limb in (("ARMS", _ARM), ("LEGS", _LEG)):
    _pair = (
        _limb.replace("SIDE", side).replace("WAY", way) for side, way in (("left", "1"), ("right", "-1"))
    )
    WALKER = WALKER.replace(_mark, "".join(_pair))

YARD = """dream 2;
material oak(style=grain,colors=[#975,#642]);
object cart(label="Cart"){
  body(interaction=solid,radius=12,height=8);
  rideable(at=[-4,6,2],control=car);
  part bed(shape=box,material=oak,at=[0,3,0],size=[30,6,14]);
}
object stool(){
  body(interaction=knockable,radius=3,height=5);
  fragment top(){part seat(shape=cylinder,material=oak,at=[0,4.5,0],size=[6,1,6]);}
  repeat legs(index=i,count=2){
    fragment leg(){beam leg(shape=box,material=oak,from=[0,4,i*4-2],to=[0,0,i*4-2],width=1);}
  }
}
route lane(kind=ambient,mode=shuttle,speed=20){point(at=[0,0],wait=2);point(at=[0,200]);}
place mine(object=cart,route=lane,offset=50,role=controllable,parked=true);
place bus(object=cart,route=lane,scale=2);
place spare(object=stool,at=[100,0],heading_deg=90);
"""


def two_gulls():
    """Two gulls on one loop, from the shared data. Skips the calling test where that is absent."""
    page = shared_file("reference/behaviours.txt").read_text()
    return re.search(r"(?ms)^dream 2;.*?^place gull_two.*?$", page)[0]
